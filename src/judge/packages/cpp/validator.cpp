// The input validator. It reads stdin, and takes only the exact format.
// With --subtask N or --group N it enforces that subtask's limits too.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

// SETTINGS

typedef std::vector<std::string> Board;

int line = 1;

void require(bool holds, const char* rule) {
    if (holds) return;
    fprintf(stderr, "FAIL by line %d: %s\n", line, rule);
    exit(INVALID);
}

// PUZZLE

// Reads a number and the character after it.
int readNumber(int least, int most, char after) {
    int number = 0, byte = getchar();
    require(byte >= '1' && byte <= '9', "expected a number without sign or leading zeros");
    for (; byte >= '0' && byte <= '9' && number <= most; byte = getchar()) number = 10 * number + (byte - '0');
    require(number >= least && number <= most, "a number is outside the limits");
    require(byte == after, after == ' ' ? "expected one space" : "expected the end of the line");
    line += after == '\n';
    return number;
}

Board readBoard() {
    Board board(readNumber(LEAST_SIDE, MOST_SIDE, ' '));
    const size_t cols = readNumber(LEAST_SIDE, MOST_SIDE, '\n');
    for (std::string& row : board) {
        while (row.size() < cols) {
            const int byte = getchar();
            require(byte == CLEAR || byte == SET, "expected a cell");
            row += static_cast<char>(byte);
        }
        require(getchar() == '\n', "expected the end of the line");
        line++;
    }
    return board;
}

int main(int argc, char** argv) {
    int subtask = 0;
    for (int index = 1; index + 1 < argc; index++) {
        if (strcmp(argv[index], "--subtask") == 0 || strcmp(argv[index], "--group") == 0) subtask = atoi(argv[index + 1]);
    }
    for (int cases = MOST_CASES > 0 ? readNumber(1, MOST_CASES, '\n') : 1; cases > 0; cases--) {
        checkBoard(readBoard(), subtask);
    }
    require(getchar() == EOF, "expected the end of the file");
    return VALID;
}
