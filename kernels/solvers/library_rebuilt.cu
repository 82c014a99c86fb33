// PCR_HYBRID under this variant's own flags. The linker takes it in place of libpcr's copy.
#define PCR_DIVISION_FOLLOWS_FLAGS // no flag would change libpcr's own reciprocal

#include "hybrid.cu"  // NOLINT(bugprone-suspicious-include)
#include "library.cu" // NOLINT(bugprone-suspicious-include)
