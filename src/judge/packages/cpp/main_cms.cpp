// checker IN ANS OUT [WORD], as CMS's comparator
int main(int argc, char** argv) {
    if (argc != 4 && argc != 5) return fail("the arguments are IN ANS OUT");
    const Rejection result = judge(fopen(argv[1], "rb"), fopen(argv[3], "rb"), fopen(argv[2], "rb"), false);
    if (result.outcome == JUDGE_FAILURE) return fail(result.message);
    const char* scores[] = {"1", "0.5", "0", "0"};
    const char* words[] = {"success", "partial", "wrong", "wrong"};
    printf("%s\n", scores[result.outcome]);
    fprintf(stderr, "translate:%s\n", words[result.outcome]);
    return 0;
}
