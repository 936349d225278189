// Checks the guarantees about the cells, and the limits of a subtask. Subtask 0 has no further limits.
void checkBoard(const Board& board, int subtask) {
    size_t filled = 0;
    for (size_t row = 0; row < board.size(); row++) {
        for (size_t col = 0; col < board[row].size(); col++) {
            filled += board[row][col] == '1';
            require(board[row][col] == '1' || (row > 0 && col > 0), "the first row and column must be all 1");
        }
    }
    require(filled < board.size() * board[0].size(), "the board must have at least one 0");
    require(subtask != 1 || filled <= 9, "subtask 1 allows nine 1s");
    require(subtask != 2 || board[0].size() <= 10, "subtask 2 allows 10 columns");
}
