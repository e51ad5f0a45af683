/* Compression, archives, and NumPy's files. */
#include "core/util.h"
#include "io/files.h"

#include <archive.h>
#include <archive_entry.h>

typedef struct {
    const char *name;
    const void *bytes;
    size_t size; /* 0 for a string */
} member;

/* The extension of `name` gives the kind of archive. The members end with an empty one. */
static const char *archive_of(const char *name, const member *members)
{
    const char *path = scratch(name);
    unlink(path);
    struct archive *archive = archive_write_new();
    ck_assert(!archive_write_set_format_filter_by_ext(archive, name));
    ck_assert(!archive_write_open_filename(archive, path));
    for (; members->name; members++) {
        size_t size = members->size ? members->size : strlen(members->bytes);
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, members->name);
        archive_entry_set_mode(entry, AE_IFREG | 0644);
        archive_entry_set_size(entry, size);
        ck_assert(!archive_write_header(archive, entry));
        ck_assert_int_eq(archive_write_data(archive, members->bytes, size), size);
        archive_entry_free(entry);
    }
    ck_assert(!archive_write_free(archive));
    return path;
}

#define ARCHIVE(name, ...) archive_of(name, (member[]){__VA_ARGS__, {0}})
#define ONE(value) GENERAL "1 1 1\n1 1 " #value "\n"

TEST(a_suitesparse_download_gives_its_matrix_and_right_hand_side)
{
    const char *path = ARCHIVE("a.tar.gz", {"w_b/w_b_x.mtx", ONE(1), 0}, {"w_b/._w_b.mtx", "?", 0},
                               {"w_b/w_b_b.mtx", ONE(2), 0}, {"w_b/w_b.mtx", ONE(3), 0},
                               {"w_b/w_b_B.mtx", ONE(4), 0}, {"w_b/README.txt", "?", 0});
    lac_dense *rhs = NULL;
    sample a = read_sample(path, &(lac_read_options){.rhs = &rhs});
    ck_assert(a.values[0] == 3 && rhs && dense_values(rhs)[0] == 2);
    lac_dense_free(rhs);
}

TEST(other_archives_must_hold_one_matrix)
{
    EXPECT_FILE(ARCHIVE("a.zip", {"notes.txt", "?", 0}, {"data/a.mtx", ONE(5), 0}), 1, 1, 5);
    expect_refusal(ARCHIVE("a.tar", {"a.mtx", ONE(1), 0}, {"b.mtx", ONE(2), 0}), NULL,
                   LAC_ERROR_INPUT, "holds 2 matrices");
    expect_refusal(ARCHIVE("a.tar.xz", {"a.txt", "1\n", 0}), NULL, LAC_ERROR_INPUT, "no matrix");
    expect_refusal(ARCHIVE("a.tar.bz2", {"a/a.mtx", ONE(x), 0}), NULL, LAC_ERROR_INPUT,
                   "\"a.mtx\": line 3");
}

TEST(damage_and_truncation_are_noticed)
{
    static const char *const names[] = {"a.mtx.gz", "a.mtx.bz2", "a.mtx.xz", "a.mtx.zst", "a.npz"};
    sample a = sample_stencil(4, 1, false);
    lac_matrix *matrix = sample_matrix(test_host, a, (test_variant){LAC_F64, LAC_I32});
    for (size_t i = 0; i < LAC_COUNT(names); i++) {
        size_t size = 0;
        OK(lac_matrix_write(matrix, scratch(names[i]), NULL));
        char *bytes = bytes_of_file(scratch(names[i]), &size);
        ck_assert(bytes[0] != '%');
        expect_refusal(file_of_bytes("cut", bytes, size * 2 / 3), NULL, LAC_ERROR_INPUT,
                       "truncated");
        if (strstr(names[i], "zst"))
            continue; /* its checksum is optional */
        bytes[i ? size * 2 / 3 : size - 8] ^= 1;
        expect_refusal(file_of_bytes("bad", bytes, size), NULL, LAC_ERROR_INPUT, "damaged");
    }
    lac_matrix_free(matrix);
    expect_refusal(file_of_bytes("a.mtx.gz", "<html>404", 9), NULL, LAC_ERROR_INPUT, "HTML");
}

static member array(const char *name, const char *type, const char *shape, const void *data,
                    size_t size)
{
    enum { HEADER = 128 };
    char *bytes = test_alloc(HEADER + size, 1);
    memcpy(bytes, (char[]){'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER - 10}, 9);
    sprintf(bytes + 10, "{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", type, shape);
    memcpy(bytes + HEADER, data, size);
    return (member){name, bytes, HEADER + size};
}

#define BYTES(name, shape, ...) \
    array(name ".npy", "|i1", shape, (int8_t[]){__VA_ARGS__}, sizeof((int8_t[]){__VA_ARGS__}))
#define NPZ(format, ...)                                                                    \
    ARCHIVE("a.zip", array("format.npy", "|S3", "", format, 3), BYTES("shape", "2,", 2, 4), \
            __VA_ARGS__)

TEST(every_format_of_scipy_is_read)
{
#define EXPECT_NPZ(...) EXPECT_FILE(NPZ(__VA_ARGS__), 2, 4, 0, 0, 1, 2, 0, 0, 3, -4)
    EXPECT_NPZ("csr", BYTES("indptr", "3,", 0, 2, 4), BYTES("indices", "4,", 3, 2, 2, 3),
               BYTES("data", "4,", 2, 1, 3, -4));
    EXPECT_NPZ("csc", BYTES("indptr", "5,", 0, 0, 0, 2, 4), BYTES("indices", "4,", 0, 1, 0, 1),
               BYTES("data", "4,", 1, 3, 2, -4));
    EXPECT_NPZ("coo", BYTES("row", "4,", 1, 1, 0, 0), BYTES("col", "4,", 2, 3, 2, 3),
               BYTES("data", "4,", 3, -4, 1, 2));
    EXPECT_NPZ("coo", BYTES("coords", "2, 4", 1, 1, 0, 0, 2, 3, 2, 3),
               BYTES("data", "4,", 3, -4, 1, 2));
    EXPECT_NPZ("bsr", BYTES("indptr", "2,", 0, 1), BYTES("indices", "1,", 1),
               BYTES("data", "1, 2, 2", 1, 2, 3, -4));
    EXPECT_NPZ("dia", BYTES("offsets", "3,", 1, 2, 3),
               BYTES("data", "3, 4", 9, 0, 3, 9, 9, 9, 1, -4, 9, 9, 9, 2));
}

TEST(invalid_arrays_are_refused)
{
    member indices = BYTES("indices", "2,", 0, 4), data = BYTES("data", "2,", 1, 2);
    expect_refusal(NPZ("csr", BYTES("indptr", "3,", 0, 2, 1), indices, data), NULL, LAC_ERROR_INPUT,
                   "indptr[2] is 1");
    expect_refusal(NPZ("csr", BYTES("indptr", "3,", 0, 1, 2), indices, data), NULL, LAC_ERROR_INPUT,
                   "entry 2: column 5 is out of range");
    expect_refusal(NPZ("csr", indices, data), NULL, LAC_ERROR_INPUT, "no array \"indptr\"");
    expect_refusal(NPZ("lil", data), NULL, LAC_ERROR_INPUT, "none of csr");
    expect_refusal(NPZ("csr", array("data.npy", "|O", "1,", "", 0)), NULL, LAC_ERROR_INPUT, "'|O'");
    expect_refusal(NPZ("csr", BYTES("data", "99999999999999,", 1)), NULL, LAC_ERROR_INPUT,
                   "announces 99999999999999");
}

TEST(a_dense_array_is_read_in_its_own_order_and_type)
{
    member m = array("a.npy", ">i2", "2, 2", (uint8_t[]){0, 1, 1, 0, 0xff, 0xfe, 0, 0}, 8);
    EXPECT_FILE(file_of_bytes(m.name, m.bytes, m.size), 2, 2, 1, 256, -2, 0);
    m = array("a.npy", "<f8", "1,", (double[]){1e300}, 8);
    expect_refusal(file_of_bytes(m.name, m.bytes, m.size), &(lac_read_options){.type = LAC_F32},
                   LAC_ERROR_OVERFLOW, "too large for f32");
}
