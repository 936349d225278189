// The checker. It takes the optimum from the jury's answer, which it checks as strictly as the contestant's.
// Its messages may be shown to contestants, so they never give the optimum away.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

// SETTINGS

typedef std::vector<std::string> Board;

enum Outcome { ACCEPTED, HALF, WRONG, MALFORMED, JUDGE_FAILURE };

struct Rejection {
    Outcome outcome;
    std::string message;
};

// The words of a file, in constant memory. A file that is missing has none.
class Words {
public:
    Words(FILE* file, bool ignoresCase) : file(file), ignoresCase(ignoresCase), isFirst(true) {}

    // Empty at the end. A word of over 1,024 bytes is cut, and so is no number and no keyword.
    std::string word() {
        std::string word;
        for (int byte; file && word.size() < 1024 && (byte = getc(file)) != EOF;) {
            const bool isSpace = byte == ' ' || (byte >= '\t' && byte <= '\r');
            if (isSpace && !word.empty()) break;
            if (!isSpace) word += static_cast<char>(byte);
            if (isFirst && word == "\xEF\xBB\xBF") word.clear();
            isFirst = isFirst && !word.empty();
        }
        isFirst = false;
        return word;
    }

    // A whole number without sign or leading zeros.
    long long number(const std::string& what) {
        const std::string text = word();
        const bool isDigits = !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
        if (!isDigits || text.size() > 18 || (text[0] == '0' && text.size() > 1)) {
            throw Rejection{MALFORMED, "expected " + what};
        }
        return atoll(text.c_str());
    }

    std::string keyword() {
        std::string text = word();
        for (char& letter : text) {
            if (ignoresCase && letter >= 'a' && letter <= 'z') letter -= 'a' - 'A';
        }
        return text;
    }

    void end() {
        if (!word().empty()) throw Rejection{MALFORMED, "expected the end of the answer"};
    }

private:
    FILE* file;
    bool ignoresCase, isFirst;
};

std::string cellName(long long row, long long col) {
    return "(" + std::to_string(row + 1) + ", " + std::to_string(col + 1) + ")";
}

// PUZZLE

std::vector<Board> readBoards(Words input) {
    std::vector<Board> boards;
    for (long long cases = HAS_COUNT ? input.number("a count") : 1; cases > 0; cases--) {
        const size_t rows = input.number("a size");
        const size_t cols = input.number("a size");
        if (rows == 0 || cols == 0) throw Rejection{MALFORMED, "a board has no cells"};
        Board board;
        while (board.size() < rows) {
            board.push_back(input.word());
            if (board.back().size() != cols) throw Rejection{MALFORMED, "a row has the wrong length"};
        }
        boards.push_back(board);
    }
    input.end();
    return boards;
}

Rejection judge(FILE* input, FILE* output, FILE* juryAnswer, bool ignoresCase) {
    std::vector<Board> boards;
    std::vector<long long> optima;
    std::string suspect = "the input is bad: ";
    try {
        boards = readBoards(Words(input, false));
        suspect = "the jury's answer is wrong: ";
        Words jury(juryAnswer, ignoresCase);
        for (const Board& board : boards) {
            optima.push_back(jury.number("a count"));
            checkList(board, optima.back(), jury);
        }
        jury.end();
    } catch (const Rejection& rejection) {
        return Rejection{JUDGE_FAILURE, suspect + rejection.message};
    }

    Words answer(output, ignoresCase);
    size_t rightCounts = 0;
    try {
        for (const Board& board : boards) {
            if (answer.number("a count") != optima[rightCounts]) {
                const std::string place = HAS_COUNT ? "case " + std::to_string(rightCounts + 1) + ": " : "";
                throw Rejection{WRONG, place + "the count is not the optimum"};
            }
            checkList(board, optima[rightCounts++], answer);
        }
        answer.end();
    } catch (const Rejection& rejection) {
        if (!GIVES_HALF || rightCounts < boards.size()) return rejection;
        return Rejection{HALF, "the count is right, but not the list: " + rejection.message};
    }
    return Rejection{ACCEPTED, "the answer is optimal"};
}

// Every judge reads exit code 3 as its own failure.
int fail(const std::string& message) {
    fprintf(stderr, "FAIL %s\n", message.c_str());
    return 3;
}
