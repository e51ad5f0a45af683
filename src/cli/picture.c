#include "cli/picture.h"

#include <png.h>

lac_status cli_write_png(cli_job *job, const uint8_t *pixels, int64_t width, int64_t height,
                         const uint8_t *palette, int colors, const char *path)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = PNG_FORMAT_RGB_COLORMAP,
                       .colormap_entries = (png_uint_32)colors};
    png_alloc_size_t bytes = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *png = cli_alloc(bytes, 1);
    cli_own(job, png);
    if (!png_image_write_to_memory(&image, png, &bytes, 0, pixels, 0, palette))
        return cli_fail(LAC_ERROR_IO, "%s: %s", path, image.message);
    return lac_bytes_write(png, bytes, path);
}
