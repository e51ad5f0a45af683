#include "io/names.h"

#include <archive.h>
#include <string.h>

/* Removes what follows the last `separator`, and the separator. All of it if there is none. */
static lac_text take_last(lac_text *text, char separator)
{
    const char *found = memrchr(text->first, separator, (size_t)lac_length(*text));
    lac_text last = {found ? found + 1 : text->first, text->last};
    text->last = found ? found : text->first;
    return last;
}

static lac_text take_extension(lac_text *name)
{
    bool dotted = memchr(name->first, '.', (size_t)lac_length(*name));
    return dotted ? take_last(name, '.') : (lac_text){name->last, name->last};
}

static int filter_of(lac_text extension)
{
    return lac_word_is(extension, "gz")    ? ARCHIVE_FILTER_GZIP
           : lac_word_is(extension, "bz2") ? ARCHIVE_FILTER_BZIP2
           : lac_word_is(extension, "xz")  ? ARCHIVE_FILTER_XZ
           : lac_word_is(extension, "zst") ? ARCHIVE_FILTER_ZSTD
                                           : ARCHIVE_FILTER_NONE;
}

static lac_file_type type_of(lac_text extension)
{
    static const struct {
        const char *extension;
        lac_file_type type;
    } types[] = {{"mtx", LAC_FILE_MATRIX_MARKET}, {"mm", LAC_FILE_MATRIX_MARKET},
                 {"hb", LAC_FILE_HARWELL_BOEING}, {"rb", LAC_FILE_RUTHERFORD_BOEING},
                 {"npz", LAC_FILE_NPZ},           {"npy", LAC_FILE_NPY}};
    for (size_t i = 0; i < LAC_COUNT(types); i++)
        if (lac_word_is(extension, types[i].extension))
            return types[i].type;
    const char *letters = extension.first;
    bool boeing = lac_length(extension) == 3 && strchr("rcpiRCPI", letters[0]) &&
                  strchr("usrhzUSRHZ", letters[1]) && strchr("aA", letters[2]);
    return boeing ? LAC_FILE_HARWELL_BOEING : LAC_FILE_AUTO;
}

lac_file_name lac_split_name(const char *path)
{
    lac_text rest = {path, path + strlen(path)};
    lac_file_name name = {.stem = take_last(&rest, '/')};
    name.folder = take_last(&rest, '/');
    name.extension = take_extension(&name.stem);
    name.filter = filter_of(name.extension);
    if (name.filter != ARCHIVE_FILTER_NONE)
        name.extension = take_extension(&name.stem);
    name.type = type_of(name.extension);
    return name;
}

lac_file_type lac_file_type_of(const char *path)
{
    return path ? lac_split_name(path).type : LAC_FILE_AUTO;
}

const char *lac_file_type_name(lac_file_type type)
{
    static const char *const names[] = {[LAC_FILE_AUTO] = "auto",
                                        [LAC_FILE_MATRIX_MARKET] = "Matrix Market",
                                        [LAC_FILE_HARWELL_BOEING] = "Harwell-Boeing",
                                        [LAC_FILE_RUTHERFORD_BOEING] = "Rutherford-Boeing",
                                        [LAC_FILE_NPZ] = "SciPy .npz",
                                        [LAC_FILE_NPY] = "NumPy .npy",
                                        [LAC_FILE_PLAIN] = "plain column"};
    return (size_t)type < LAC_COUNT(names) ? names[type] : "unknown";
}
