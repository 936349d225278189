bool save(const std::string& path, const std::string& line) {
    FILE* file = fopen(path.c_str(), "w");
    return file && fprintf(file, "%s\n", line.c_str()) >= 0 && fclose(file) == 0;
}

// checker IN ANS FEEDBACK_DIR [case_sensitive] [points=N] < OUT, as a Kattis output validator.
// Half credit needs points=N. So a judge that knows no scores rejects half an answer, and does not accept it whole.
int main(int argc, char** argv) {
    if (argc < 4) return fail("the arguments are IN ANS FEEDBACK_DIR");
    bool ignoresCase = true;
    double points = -1;
    for (int index = 4; index < argc; index++) {
        if (strcmp(argv[index], "case_sensitive") == 0) ignoresCase = false;
        if (strncmp(argv[index], "points=", 7) == 0) points = atof(argv[index] + 7);
    }
    const Rejection result = judge(fopen(argv[1], "rb"), stdin, fopen(argv[2], "rb"), ignoresCase);
    const std::string feedback = argv[3];
    if (!save(feedback + "/judgemessage.txt", result.message)) return fail("cannot write judgemessage.txt");
    if (result.outcome == JUDGE_FAILURE) return fail(result.message);
    if (result.outcome != ACCEPTED && (result.outcome != HALF || points < 0)) return 43;
    char score[32];
    snprintf(score, sizeof score, "%g", result.outcome == HALF ? points / 2 : points);
    return points < 0 || save(feedback + "/score.txt", score) ? 42 : fail("cannot write score.txt");
}
