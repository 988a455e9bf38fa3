#include <stddef.h>
#include <stdint.h>

// FlatNode is one node of a tree laid out in preorder. Links are indexes, and
// index 0 is no node.
typedef struct {
  uint32_t start, end;
  uint32_t parent, prev, next;
  uint16_t symbol;
  uint8_t field;
  uint8_t flags;
} FlatNode;

enum { FLAT_NAMED = 1, FLAT_EXTRA = 2, FLAT_HAS_CHILD = 4, FLAT_DAMAGED = 8 };

// FlatTree has no nodes if parsing was stopped. The caller frees them.
typedef struct {
  FlatNode *nodes;
  uint32_t count;
} FlatTree;

typedef struct TSLanguage TSLanguage;

FlatTree flat_parse(const TSLanguage *language, const char *source, uint32_t length,
                    uint64_t timeout_micros, const size_t *cancelled, uint32_t max_depth);

// These are defined by the Go packages that bundle the runtime and the grammars.
uint32_t ts_language_symbol_count(const TSLanguage *);
uint32_t ts_language_field_count(const TSLanguage *);
const char *ts_language_symbol_name(const TSLanguage *, uint16_t);
const char *ts_language_field_name_for_id(const TSLanguage *, uint16_t);
const TSLanguage *tree_sitter_typescript(void);
const TSLanguage *tree_sitter_tsx(void);
const TSLanguage *tree_sitter_javascript(void);
const TSLanguage *tree_sitter_python(void);
const TSLanguage *tree_sitter_rust(void);
const TSLanguage *tree_sitter_java(void);
const TSLanguage *tree_sitter_c_sharp(void);
