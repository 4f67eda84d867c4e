# ICU decodes logs and reports, since a static glibc's iconv needs modules on disk. It is written in
# C++. Its plug-in loader is never called, but would link dlopen, which ld warns of.
PACKAGES += icu-uc
LINK_static += -lstdc++ -lm -Wl,--wrap=dlopen,--defsym=__wrap_dlopen=abort
