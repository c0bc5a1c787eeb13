// SPDX-License-Identifier: GPL-2.0-only
#include <dlfcn.h>
#include <string.h>

#include "sys/dynlib.h"

#ifdef STATIC_PROGRAM

const char *dynlib_load(const char *library __maybe_unused, const struct dynlib_symbol *symbols,
			size_t count)
{
	for (size_t i = 0; i < count; i++)
		memcpy(symbols[i].pointer, &symbols[i].linked, sizeof(symbols[i].linked));
	return NULL;
}

#else

const char *dynlib_load(const char *library, const struct dynlib_symbol *symbols, size_t count)
{
	void *handle = dlopen(library, RTLD_NOW);

	if (!handle)
		return dlerror();
	for (size_t i = 0; i < count; i++) {
		void *address = dlsym(handle, symbols[i].name);

		if (!address)
			return dlerror();
		memcpy(symbols[i].pointer, &address, sizeof(address));
	}
	return NULL;
}

#endif
