// Minesweeper Reversed. Each mine, each number that touches no blank, and each blank region costs a click.
// A number between two regions closes both, so a maximum matching of the regions saves a click an edge.
// The graph has odd cycles, so the matching needs Edmonds' blossoms.
#include <cstdio>
#include <set>
#include <vector>

int rows, cols;
char board[64][64];

std::vector<std::set<int>> graph;
std::vector<int> mate, parent, base, queue;
std::vector<bool> isOuter;

// The cells of the 3x3 block round a cell. A cell is row * cols + column.
std::vector<int> block(int cell) {
    std::vector<int> cells;
    for (int row = cell / cols - 1; row <= cell / cols + 1; row++) {
        for (int col = cell % cols - 1; col <= cell % cols + 1; col++) {
            if (row >= 0 && row < rows && col >= 0 && col < cols) cells.push_back(row * cols + col);
        }
    }
    return cells;
}

bool isMine(int cell) { return board[cell / cols][cell % cols] == '*'; }

// Builds the graph of regions, and returns the clicks that are needed if no two regions share one.
int buildGraph() {
    std::vector<bool> isBlank(rows * cols, true);
    for (int cell = 0; cell < rows * cols; cell++) {
        for (int near : block(cell)) isBlank[cell] = isBlank[cell] && !isMine(near);
    }
    std::vector<int> region(rows * cols, -1);
    int regions = 0;
    for (int cell = 0; cell < rows * cols; cell++) {
        if (!isBlank[cell] || region[cell] >= 0) continue;
        region[cell] = regions;
        std::vector<int> found(1, cell);
        for (size_t head = 0; head < found.size(); head++) {
            for (int near : block(found[head])) {
                if (!isBlank[near] || region[near] >= 0) continue;
                region[near] = regions;
                found.push_back(near);
            }
        }
        regions++;
    }
    graph.assign(regions, std::set<int>());
    int clicks = regions;
    for (int cell = 0; cell < rows * cols; cell++) {
        std::set<int> touched;
        for (int near : block(cell)) {
            if (region[near] >= 0) touched.insert(region[near]);
        }
        clicks += touched.empty();
        if (touched.size() == 2) {
            graph[*touched.begin()].insert(*touched.rbegin());
            graph[*touched.rbegin()].insert(*touched.begin());
        }
    }
    return clicks;
}

void makeOuter(int vertex) {
    if (!isOuter[vertex]) queue.push_back(vertex);
    isOuter[vertex] = true;
}

// Shrinks the odd cycle that the edge between two outer vertices closes.
void shrink(int a, int b) {
    std::vector<bool> isAbove(graph.size()), isInside(graph.size());
    for (int vertex = base[a];; vertex = base[parent[mate[vertex]]]) {
        isAbove[vertex] = true;
        if (mate[vertex] < 0) break;
    }
    int top = base[b];
    while (!isAbove[top]) top = base[parent[mate[top]]];
    for (int side = 0; side < 2; side++) {
        for (int vertex = side ? a : b, from = side ? b : a; base[vertex] != top; vertex = parent[from]) {
            isInside[base[vertex]] = isInside[base[mate[vertex]]] = true;
            parent[vertex] = from;
            from = mate[vertex];
        }
    }
    for (size_t vertex = 0; vertex < graph.size(); vertex++) {
        if (!isInside[base[vertex]]) continue;
        base[vertex] = top;
        makeOuter(vertex);
    }
}

bool augment(int root) {
    parent.assign(graph.size(), -1);
    isOuter.assign(graph.size(), false);
    base.resize(graph.size());
    for (size_t vertex = 0; vertex < graph.size(); vertex++) base[vertex] = vertex;
    queue.clear();
    makeOuter(root);
    for (size_t head = 0; head < queue.size(); head++) {
        const int vertex = queue[head];
        for (int next : graph[vertex]) {
            if (base[next] == base[vertex]) continue;
            if (isOuter[next]) {
                shrink(vertex, next);
            } else if (parent[next] < 0) {
                parent[next] = vertex;
                if (mate[next] >= 0) {
                    makeOuter(mate[next]);
                    continue;
                }
                while (next >= 0) {
                    const int freed = mate[parent[next]];
                    mate[next] = parent[next];
                    mate[parent[next]] = next;
                    next = freed;
                }
                return true;
            }
        }
    }
    return false;
}

int main() {
    int cases = 0;
    if (scanf("%d", &cases) != 1) return 1;
    while (cases-- > 0 && scanf("%d %d", &rows, &cols) == 2) {
        for (int row = 0; row < rows; row++) {
            if (scanf("%63s", board[row]) != 1) return 1;
        }
        int clicks = buildGraph();
        mate.assign(graph.size(), -1);
        for (size_t vertex = 0; vertex < graph.size(); vertex++) clicks -= mate[vertex] < 0 && augment(vertex);
        printf("%d\n", clicks);
    }
}
