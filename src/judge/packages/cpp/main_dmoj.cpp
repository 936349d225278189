// checker IN OUT ANS, as DMOJ's bridged checker of type coci
int main(int argc, char** argv) {
    if (argc != 4) return fail("the arguments are IN OUT ANS");
    const Rejection result = judge(fopen(argv[1], "rb"), fopen(argv[2], "rb"), fopen(argv[3], "rb"), false);
    if (result.outcome == JUDGE_FAILURE) return fail(result.message);
    fputs(result.message.c_str(), stdout);
    if (result.outcome == HALF) fprintf(stderr, "partial 1/2\n");
    const int codes[] = {0, 7, 1, 2};
    return codes[result.outcome];
}
