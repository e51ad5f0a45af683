#include "colpack/greedy.h"

#include <ColPack/ColPackHeaders.h>
#include <vector>

using Graph = ColPack::GraphColoringInterface;

/* ColPack takes each row as its length followed by its columns. */
void *colpack_graph(const lac_matrix_desc *a)
{
    const auto *offsets = static_cast<const unsigned *>(a->offsets);
    const auto *columns = static_cast<const unsigned *>(a->columns);
    std::vector<unsigned> packed;
    std::vector<unsigned *> rows;
    packed.reserve(static_cast<size_t>(a->entries + a->rows));
    for (int64_t row = 0; row < a->rows; row++) {
        packed.push_back(offsets[row + 1] - offsets[row]);
        rows.push_back(&packed.back());
        packed.insert(packed.end(), columns + offsets[row], columns + offsets[row + 1]);
    }
    return new Graph(SRC_MEM_ADOLC, rows.data(), static_cast<int>(a->rows));
}

int colpack_color(void *graph, int distance)
{
    static_cast<Graph *>(graph)->Coloring("NATURAL",
                                          distance == 1 ? "DISTANCE_ONE" : "DISTANCE_TWO");
    return static_cast<Graph *>(graph)->GetVertexColorCount();
}

void colpack_free(void *graph)
{
    delete static_cast<Graph *>(graph);
}
