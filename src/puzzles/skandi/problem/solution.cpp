// Skandi. Each empty cell is an edge between its across word and its down word, so the answer is a minimum
// vertex cover. Hopcroft-Karp finds a maximum matching, and Koenig's theorem turns that into the cover.
#include <cstdio>
#include <utility>
#include <vector>

typedef std::pair<int, int> Cell;

std::vector<Cell> across, down;             // the cell that holds each question
std::vector<std::vector<int>> crossings;    // the down words that cross each across word
std::vector<int> mateOfAcross, mateOfDown;  // -1 if unmatched
std::vector<int> level;                     // an across word's distance from an unmatched one, or -1

void readBoard() {
    static char line[2][512];
    int rows = 0, cols = 0;
    if (scanf("%d %d", &rows, &cols) != 2) return;
    std::vector<int> downWord(cols);
    for (int row = 0; row < rows && scanf("%511s", line[row % 2]) == 1; row++) {
        const char *here = line[row % 2], *above = line[1 - row % 2];
        for (int col = 1; col < cols; col++) {
            if (here[col] == '1') continue;
            if (here[col - 1] == '1') {
                across.push_back(Cell(row + 1, col));
                crossings.emplace_back();
            }
            if (above[col] == '1') {
                downWord[col] = down.size();
                down.push_back(Cell(row, col + 1));
            }
            crossings.back().push_back(downWord[col]);
        }
    }
}

void findLevels() {
    std::vector<int> queue;
    level.assign(across.size(), -1);
    for (size_t word = 0; word < across.size(); word++) {
        if (mateOfAcross[word] >= 0) continue;
        level[word] = 0;
        queue.push_back(word);
    }
    for (size_t head = 0; head < queue.size(); head++) {
        for (int crossing : crossings[queue[head]]) {
            const int next = mateOfDown[crossing];
            if (next < 0 || level[next] >= 0) continue;
            level[next] = level[queue[head]] + 1;
            queue.push_back(next);
        }
    }
}

// Paths are tens of thousands of words long, so the search keeps its own stack.
bool augment(int start, std::vector<size_t>& tried) {
    std::vector<int> path(1, start);
    while (!path.empty()) {
        const int word = path.back();
        if (tried[word] == crossings[word].size()) {
            path.pop_back();
            continue;
        }
        const int next = mateOfDown[crossings[word][tried[word]++]];
        if (next < 0) break;
        if (level[next] == level[word] + 1) path.push_back(next);
    }
    for (int word : path) {
        mateOfAcross[word] = crossings[word][tried[word] - 1];
        mateOfDown[mateOfAcross[word]] = word;
        level[word] = -1;
    }
    return !path.empty();
}

int main() {
    readBoard();
    mateOfAcross.assign(across.size(), -1);
    mateOfDown.assign(down.size(), -1);
    int size = 0;
    for (int before = -1; size > before;) {
        before = size;
        findLevels();
        std::vector<size_t> tried(across.size());
        for (size_t word = 0; word < across.size(); word++) size += mateOfAcross[word] < 0 && augment(word, tried);
    }
    // The cover has one end of each matched edge: the down word if the last search reached the edge.
    printf("%d\n", size);
    for (size_t word = 0; word < across.size(); word++) {
        if (mateOfAcross[word] < 0) continue;
        const Cell cell = level[word] < 0 ? across[word] : down[mateOfAcross[word]];
        printf("%d %d %s\n", cell.first, cell.second, level[word] < 0 ? "DESNO" : "DOLJE");
    }
}
