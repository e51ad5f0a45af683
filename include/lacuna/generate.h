/* Test matrices, made on the context's device as CSR.
 *
 * The same arguments give the same bits on every device and with any number of threads.
 *
 *   kind            size         matrix
 *   poisson2d       grid side    5-point Laplacian
 *   poisson3d       grid side    7-point Laplacian
 *   poisson27       grid side    27-point Laplacian
 *   variable7       grid side    7-point stencil, random values
 *   variable27      grid side    27-point stencil, random values
 *   block           grid side    27-point stencil of dense blocks, random values
 *   mesh            points       random 3D points in Morton order, each joined to about 15 of the
 *                                nearest, random values
 *   rmat            log2 order   undirected R-MAT graph (0.57, 0.19, 0.19) of 12 edges a vertex,
 *                                with a full diagonal and random values
 *   rmat-ones       log2 order   that graph's adjacency matrix
 *   diffusion       grid side    7-point diffusion whose coefficient jumps between 1 and 1e6
 *   mesh-laplacian  points       the mesh's graph Laplacian, grounded at the boundary
 *   elasticity      grid side    trilinear 3D elasticity (ν = 0.3), clamped on one face; node
 *                                (x, y, z) has the three rows from 3 (x + side (y + side z))
 *
 * Every kind is Hermitian, and all but rmat-ones are positive definite. Random values make a
 * matrix just diagonally dominant, and have imaginary parts in the complex types. */
#ifndef LACUNA_GENERATE_H
#define LACUNA_GENERATE_H

#include "lacuna/types.h"

LAC_BEGIN_DECLS

/* Zero in any field is the default, and so is NULL for the whole. */
typedef struct {
    lac_value_type type;  /* by default f64 */
    lac_index_type index; /* by default 32 bits where they suffice */
    uint64_t seed;
    bool unsymmetric;   /* for kinds with random values: draws (i, j) and (j, i) separately */
    int64_t block_size; /* for the kind `block`: by default 3 */
} lac_generate_options;

LAC_API lac_status lac_generate(lac_context *context, const char *kind, int64_t size,
                                const lac_generate_options *options, lac_matrix **matrix);

/* Copies of `tile` along the diagonal, in its context and value type. Each copy has its rows and
 * columns scaled at random, and loses 2% of its off-diagonal entries; their magnitudes go to the
 * diagonal, so symmetry and positive definiteness are kept. */
LAC_API lac_status lac_generate_tiled(const lac_matrix *tile, int64_t copies, uint64_t seed,
                                      lac_matrix **matrix);

/* Gives each element a real and an imaginary part in [-1, 1], whatever the object's layout. */
LAC_API lac_status lac_dense_randomize(lac_dense *dense, uint64_t seed);

/* The kinds of lac_generate; NULL past the last. */
LAC_API const char *lac_generator_name(int index);

LAC_END_DECLS
#endif
