# A link to another directory could lead anywhere, so the verdict names it.
setup() { ocl_icd; pocl; app; mkdir bin; cp app bin; ln -s /usr/bin bin/system; }
OUTCOME=works
CHECK='--binary bin'
EXPECT=note:not-judged
NAMES=(bin/system)
