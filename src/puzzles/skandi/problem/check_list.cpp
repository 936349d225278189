// Reads `size` questions, and checks that they exist and fill the board.
void checkList(const Board& board, long long size, Words& answer) {
    const long long rows = board.size(), cols = board[0].size();
    const auto isEmpty = [&](long long row, long long col) { return row < rows && col < cols && board[row][col] == '0'; };
    Board written = board;
    for (long long question = 0; question < size; question++) {
        long long row = answer.number("a row") - 1;
        long long col = answer.number("a column") - 1;
        const std::string direction = answer.keyword();
        if (direction != "DESNO" && direction != "DOLJE") throw Rejection{MALFORMED, "expected DESNO or DOLJE"};
        const int down = direction == "DOLJE", right = 1 - down;
        const bool isInside = row >= 0 && row < rows && col >= 0 && col < cols;
        if (!isInside || isEmpty(row, col) || !isEmpty(row + down, col + right)) {
            throw Rejection{WRONG, cellName(row, col) + " has no " + direction + " question"};
        }
        while (isEmpty(row += down, col += right)) written[row][col] = '1';
    }
    for (long long row = 0; row < rows; row++) {
        const size_t col = written[row].find('0');
        if (col != std::string::npos) throw Rejection{WRONG, "cell " + cellName(row, col) + " stays empty"};
    }
}
