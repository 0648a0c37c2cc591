/* Makes a Mesa that has a null device behave as Mesa 26, which has none.
 * With DRIVER set to the real driver's path this is the driver, and else the shim. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef DRIVER
void *vk_icdGetInstanceProcAddr(void *instance, const char *name) {
  /* Without the shim, the driver finds whatever GPU the machine has. */
  const char *chip = getenv("AMDGPU_GPU_ID");
  setenv("RADV_FORCE_FAMILY", chip ? chip : "polaris10", 1);
  void *(*lookup)(void *, const char *) = dlsym(dlopen(DRIVER, RTLD_NOW), "vk_icdGetInstanceProcAddr");
  return lookup(instance, name);
}
#else
__attribute__((constructor)) static void choose_device(void) {
  const char *chip = getenv("AMDGPU_GPU_ID");
  if (strcmp(chip, "pitcairn") != 0) {
    fprintf(stderr, "the shim lists no %s\n", chip);
    abort();
  }
}
#endif
