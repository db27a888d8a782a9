/* Opens the library that the first argument names, and prints those of the others that it defines. */
#include <dlfcn.h>
#include <stdio.h>

int main(int count, char **words) {
    void *library = dlopen(words[1], RTLD_LAZY);
    if (!library) return fputs(dlerror(), stderr), 1;
    for (int index = 2; index < count; index++)
        if (dlsym(library, words[index])) puts(words[index]);
    return 0;
}
