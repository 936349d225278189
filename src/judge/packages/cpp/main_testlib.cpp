// checker [--testset T] [--group G] IN OUT ANS [REPORT [-appes]], as with testlib
int main(int argc, char** argv) {
    std::vector<const char*> files;
    for (int index = 1; index < argc; index++) {
        if (strncmp(argv[index], "--", 2) == 0) index++;
        else files.push_back(argv[index]);
    }
    if (files.size() < 3 || files.size() > 5) return fail("the arguments are IN OUT ANS [REPORT [-appes]]");
    const Rejection result = judge(fopen(files[0], "rb"), fopen(files[1], "rb"), fopen(files[2], "rb"), false);
    const int codes[] = {0, 1, 1, 2, 3};
    const char* openings[] = {"ok", "wrong answer", "wrong output format", "FAIL"};
    const char* names[] = {"accepted", "wrong-answer", "presentation-error", "fail"};
    const int code = codes[result.outcome];
    if (files.size() > 3) {
        FILE* report = fopen(files[3], "w");
        if (!report) return fail("cannot write the report");
        if (files.size() == 4) {
            fprintf(report, "%s\n", result.message.c_str());
        } else {
            fprintf(report, "<?xml version=\"1.0\" encoding=\"utf-8\"?>");
            fprintf(report, "<result outcome = \"%s\">%s</result>\n", names[code], result.message.c_str());
        }
        if (fclose(report) != 0) return fail("cannot write the report");
    }
    fprintf(stderr, "%s %s\n", openings[code], result.message.c_str());
    return code;
}
