// What Windows expects of a library that has no C library to supply it.
#ifdef _WIN32
int _fltused = 0;
int DllMainCRTStartup(void *library, unsigned reason, void *reserved) { return 1; }
#endif
