#if defined(__cplusplus) || defined(SYCL_LANGUAGE_VERSION)
#error "This is C"
#endif

int main(void) { return 0; }
