package syntax

/*
#cgo CFLAGS: -Wall -Wextra -Wno-unused-parameter
#include <stdbool.h>
#include <stdint.h>

// These declarations repeat the part of tree-sitter's api.h that the walk
// needs; go-tree-sitter links the definitions but does not export its header.
typedef struct { uint32_t context[4]; const void *id; const void *tree; } TSNode;
typedef struct { const void *tree; const void *id; uint32_t context[3]; } TSTreeCursor;
typedef struct { uint32_t row, column; } TSPoint;
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);
uint16_t ts_node_symbol(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint32_t ts_node_descendant_count(TSNode);
TSPoint ts_node_start_point(TSNode);
TSPoint ts_node_end_point(TSNode);

typedef struct { uint32_t start, end, row, end_row, depth; uint16_t symbol, field; } flat_node;

// Writes the nodes in pre-order and returns their number, or -1 past max_depth.
static int64_t flatten(TSNode root, flat_node *out, int64_t capacity, uint32_t max_depth) {
	TSTreeCursor cursor = ts_tree_cursor_new(root);
	int64_t count = 0;
	uint32_t depth = 0;
	while (count < capacity) {
		if (depth > max_depth) {
			count = -1;
			break;
		}
		TSNode node = ts_tree_cursor_current_node(&cursor);
		out[count++] = (flat_node){
			ts_node_start_byte(node), ts_node_end_byte(node),
			ts_node_start_point(node).row, ts_node_end_point(node).row,
			depth, ts_node_symbol(node), ts_tree_cursor_current_field_id(&cursor)};
		if (ts_tree_cursor_goto_first_child(&cursor)) {
			depth++;
			continue;
		}
		while (depth > 0 && !ts_tree_cursor_goto_next_sibling(&cursor)) {
			ts_tree_cursor_goto_parent(&cursor);
			depth--;
		}
		if (depth == 0) break;
	}
	ts_tree_cursor_delete(&cursor);
	return count;
}
*/
import "C"

import (
	"slices"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
)

// flatNode mirrors the C type flat_node.
type flatNode struct {
	start, end, row, endRow, depth uint32
	symbol, field                  uint16
}

// flatten lists a tree's nodes in pre-order, reusing buffer. It crosses into C
// once: a call for each node would cost more than the parse itself.
func flatten(root *sitter.Node, buffer []flatNode) (nodes []flatNode, tooDeep bool) {
	node := *(*C.TSNode)(unsafe.Pointer(root)) // A sitter.Node begins with its TSNode.
	capacity := int(C.ts_node_descendant_count(node))
	buffer = slices.Grow(buffer[:0], capacity)[:capacity]
	count := C.flatten(node, (*C.flat_node)(unsafe.Pointer(&buffer[0])), C.int64_t(capacity), MaxDepth)
	if count < 0 {
		return buffer[:0], true
	}
	return buffer[:count], false
}
