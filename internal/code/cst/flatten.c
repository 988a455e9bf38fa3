// Parses a file and copies its tree into one array, so that Go pays for one cgo
// call a file and not for several a node.

#include <stdbool.h>
#include <stdlib.h>

#include "flatten.h"

// The part of tree-sitter's C API that is used here. Its header cannot be
// included from another module; the version in go.mod fixes these layouts.
typedef struct TSParser TSParser;
typedef struct TSTree TSTree;
typedef struct { uint32_t context[4]; const void *id; const TSTree *tree; } TSNode;
typedef struct { const void *tree; const void *id; uint32_t context[3]; } TSTreeCursor;

TSParser *ts_parser_new(void);
void ts_parser_delete(TSParser *);
bool ts_parser_set_language(TSParser *, const TSLanguage *);
void ts_parser_set_timeout_micros(TSParser *, uint64_t);
void ts_parser_set_cancellation_flag(TSParser *, const size_t *);
TSTree *ts_parser_parse_string(TSParser *, const TSTree *, const char *, uint32_t);
void ts_tree_delete(TSTree *);
TSNode ts_tree_root_node(const TSTree *);
uint32_t ts_node_descendant_count(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint16_t ts_node_symbol(TSNode);
bool ts_node_is_named(TSNode);
bool ts_node_is_extra(TSNode);
bool ts_node_has_error(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

static FlatNode describe(const TSTreeCursor *cursor, uint32_t parent, uint32_t prev) {
  TSNode node = ts_tree_cursor_current_node(cursor);
  return (FlatNode){
      .start = ts_node_start_byte(node),
      .end = ts_node_end_byte(node),
      .parent = parent,
      .prev = prev,
      .symbol = ts_node_symbol(node),
      .field = (uint8_t)ts_tree_cursor_current_field_id(cursor),
      .flags = (ts_node_is_named(node) ? FLAT_NAMED : 0) | (ts_node_is_extra(node) ? FLAT_EXTRA : 0) |
               (ts_node_has_error(node) ? FLAT_DAMAGED : 0),
  };
}

// flatten leaves out what lies deeper than max_depth and marks the root damaged.
static FlatTree flatten(TSNode root, uint32_t max_depth) {
  uint32_t capacity = ts_node_descendant_count(root) + 1;
  FlatNode *nodes = calloc(capacity, sizeof(FlatNode));
  if (!nodes) return (FlatTree){0};

  TSTreeCursor cursor = ts_tree_cursor_new(root);
  uint32_t count = 1, parent = 0, prev = 0, depth = 0;
  while (count < capacity) {
    uint32_t at = count++;
    nodes[at] = describe(&cursor, parent, prev);
    if (prev) nodes[prev].next = at;
    else if (parent) nodes[parent].flags |= FLAT_HAS_CHILD;

    if (depth == max_depth) {
      nodes[1].flags |= FLAT_DAMAGED;
    } else if (ts_tree_cursor_goto_first_child(&cursor)) {
      parent = at, prev = 0, depth++;
      continue;
    }
    for (prev = at; parent && !ts_tree_cursor_goto_next_sibling(&cursor); depth--) {
      ts_tree_cursor_goto_parent(&cursor);
      prev = parent, parent = nodes[parent].parent;
    }
    if (!parent) break;
  }
  ts_tree_cursor_delete(&cursor);
  return (FlatTree){nodes, count};
}

// A parser that was stopped cannot be trusted again, so each file gets a new one.
FlatTree flat_parse(const TSLanguage *language, const char *source, uint32_t length,
                    uint64_t timeout_micros, const size_t *cancelled, uint32_t max_depth) {
  TSParser *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  ts_parser_set_timeout_micros(parser, timeout_micros);
  ts_parser_set_cancellation_flag(parser, cancelled);
  TSTree *tree = ts_parser_parse_string(parser, NULL, source, length);
  ts_parser_delete(parser);
  if (!tree) return (FlatTree){0};

  FlatTree flat = flatten(ts_tree_root_node(tree), max_depth);
  ts_tree_delete(tree);
  return flat;
}
