// The usual accepted solution of HDU 1430, as a baseline: one breadth-first search fills a table
// of strings by Cantor rank, and each pair is relabelled onto it. Streams are unsynced and untied.
#include <iostream>
#include <queue>
#include <string>

static const int FACTORIAL[8] = {5040, 720, 120, 24, 6, 2, 1, 1};
static const int MOVES[3][8] = {
    {7, 6, 5, 4, 3, 2, 1, 0}, {3, 0, 1, 2, 5, 6, 7, 4}, {0, 6, 1, 3, 4, 2, 5, 7}};

static std::string words[40320];
static bool seen[40320];

static int cantor(const std::string &board) {
    int rank = 0;
    for (int i = 0; i < 8; i++) {
        int smaller = 0;
        for (int j = i + 1; j < 8; j++) smaller += board[j] < board[i];
        rank += smaller * FACTORIAL[i];
    }
    return rank;
}

static void search() {
    std::queue<std::string> queue;
    queue.push("12345678");
    seen[0] = true;
    for (; !queue.empty(); queue.pop()) {
        const std::string board = queue.front();
        const int from = cantor(board);
        for (int move = 0; move < 3; move++) {
            std::string after = board;
            for (int i = 0; i < 8; i++) after[i] = board[MOVES[move][i]];
            const int to = cantor(after);
            if (seen[to]) continue;
            seen[to] = true;
            words[to] = words[from] + char('A' + move);
            queue.push(after);
        }
    }
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    search();
    std::string start, target;
    while (std::cin >> start >> target) {
        char name[8];
        for (int i = 0; i < 8; i++) name[start[i] - '1'] = char('1' + i);
        for (int i = 0; i < 8; i++) target[i] = name[target[i] - '1'];
        std::cout << words[cantor(target)] << '\n';
    }
}
