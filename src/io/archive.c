/* Tar and zip archives: SciPy's .npz, a download from the SuiteSparse Matrix Collection, or any
 * other that holds one matrix.
 *
 * The collection's NAME/NAME.mtx lies among NAME_b.mtx, the right-hand sides, and further files
 * called NAME_something, in no fixed order. */
#include "io/names.h"
#include "io/numpy/numpy.h"
#include "io/unpack.h"

#include <string.h>

typedef enum { IGNORED, NAMESAKE, RIGHT_HAND_SIDE, OTHER_MATRIX, NPZ_ARRAY } member_role;

typedef struct {
    lac_reading *reading;
    lac_unpacker unpacker;
    lac_contents *contents;
    lac_npz npz;
    bool settled; /* the contents are the namesake's */
    int others;
} archive_job;

static member_role role_of(const lac_file_name *name)
{
    size_t stem = (size_t)lac_length(name->stem), folder = (size_t)lac_length(name->folder);
    if (!name->type || !stem || *name->stem.first == '.') /* macOS adds ._NAME for each file */
        return IGNORED;
    if (name->type == LAC_FILE_NPY && !folder)
        return NPZ_ARRAY;
    bool related =
        folder && stem >= folder && !memcmp(name->stem.first, name->folder.first, folder);
    if (related && stem == folder)
        return NAMESAKE;
    related = related && name->stem.first[folder] == '_';
    if (stem > 2 && !memcmp(name->stem.last - 2, "_b", 2) && (!related || stem == folder + 2))
        return RIGHT_HAND_SIDE;
    return related ? IGNORED : OTHER_MATRIX;
}

static lac_status read_member(archive_job *job, const lac_file_name *name)
{
    lac_reading *reading = job->reading;
    lac_input input = lac_unpacker_input(&job->unpacker);
    lac_contents *target = job->contents;
    switch (role_of(name)) {
    case IGNORED:
        return LAC_OK;
    case NPZ_ARRAY:
        return lac_npz_add(reading, &job->npz, name->stem, input);
    case RIGHT_HAND_SIDE:
        if (!reading->options.rhs || target == &reading->rhs)
            return LAC_OK;
        target = &reading->rhs;
        break;
    case NAMESAKE:
        if (job->settled)
            return lac_fail(LAC_ERROR_INPUT, "a second matrix; extract the one that you want");
        job->settled = true;
        break;
    case OTHER_MATRIX:
        if (job->settled || job->others++)
            return LAC_OK;
    }
    lac_contents_free(reading->context, target);
    return lac_parse_inner(reading, job->unpacker.source, input, target);
}

static lac_status read_members(archive_job *job)
{
    for (;;) {
        struct archive_entry *member = NULL;
        LAC_TRY(lac_unpacker_next(&job->unpacker, &member));
        if (!member)
            break;
        const char *path = archive_entry_pathname(member);
        if (!path || archive_entry_filetype(member) != AE_IFREG)
            continue;
        if (archive_entry_sparse_count(member)) /* its holes could be of any size */
            continue;
        lac_file_name name = lac_split_name(path);
        lac_quoted quoted = lac_quote((lac_text){name.stem.first, path + strlen(path)});
        lac_status status = read_member(job, &name);
        if (status)
            return lac_fail(status, "%s: %s", quoted.text, lac_last_error());
    }
    if (!job->settled && job->others > 1)
        return lac_fail(LAC_ERROR_INPUT,
                        "the archive holds %d matrices; extract the one that you want",
                        job->others);
    if (job->contents->type)
        return LAC_OK;
    if (job->npz.members)
        return lac_npz_finish(job->reading, &job->npz, job->contents);
    return lac_fail(LAC_ERROR_INPUT, "the archive holds no matrix file, such as NAME.mtx");
}

static void enable_formats(struct archive *archive)
{
    archive_read_support_format_tar(archive);
    archive_read_support_format_zip_streamable(archive);
}

lac_status lac_parse_archive(lac_reading *reading, lac_source *source, lac_contents *contents)
{
    archive_job job = {.reading = reading, .contents = contents};
    lac_status status = lac_unpacker_open(&job.unpacker, source, enable_formats);
    if (!status)
        status = read_members(&job);
    lac_npz_free(reading->context, &job.npz);
    lac_unpacker_close(&job.unpacker);
    return status;
}
