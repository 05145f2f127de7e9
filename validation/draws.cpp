// Prints the random numbers of the C++ library that it is built with, as JSON.
// tests/test_engines.py holds polisemi's engines to this output:
//
//   clang++ -stdlib=libc++ validation/draws.cpp -o draws
//   ./draws > validation/answers/draws-clang.json
//
// A build with libstdc++ gives draws-gcc.json, or from version 16 draws-gcc16.json.

#include <cstdio>
#include <random>

// A long run is sampled: one step too many or too few anywhere changes all that follows.
template <class Distribution>
void print_run(std::default_random_engine engine, Distribution draw) {
    std::printf("[");
    for (int i = 0; i < 1000000; i++) {
        double value = draw(engine);
        if (i < 8 || i % 125000 == 124999) std::printf("%s%.17g", i ? ", " : "", value);
    }
    std::printf("]");
}

int main() {
#ifdef _LIBCPP_VERSION
    std::printf("{\"library\": \"libc++ %d\",\n", _LIBCPP_VERSION);
#else
    std::printf("{\"library\": \"libstdc++ %d\",\n", _GLIBCXX_RELEASE);
#endif
    std::printf("\"uniform\": ");
    print_run(std::default_random_engine(), std::uniform_real_distribution<double>());

    // Each of the last four seeds makes one engine begin with its largest or second largest output.
    const char *separator = ",\n\"topics\": [\n";
    for (int seed : {488349520, 2147483647, 739806647, 1479613294, 247665088, 495330176}) {
        for (int k : {1, 2, 6, 16, 17, 1000}) {
            std::printf("%s[%d, %d, ", separator, seed, k);
            print_run(std::default_random_engine(seed), std::uniform_int_distribution<int>(0, k - 1));
            std::printf("]");
            separator = ",\n";
        }
    }
    std::printf("\n]}\n");
}
