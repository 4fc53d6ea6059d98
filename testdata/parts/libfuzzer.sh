# LLVM's fuzzing engine, as a static library.
deb libfuzzer-14-dev
