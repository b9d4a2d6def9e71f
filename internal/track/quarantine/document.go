package quarantine

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// encode writes the document, and makes sure that it reads back as the list's entries.
func (l *List) encode() ([]byte, error) {
	if slices.ContainsFunc(l.Entries, func(e *Entry) bool { return e.AnyFailure }) {
		if _, version := field(l.document.Content[0], "version"); version != nil {
			version.Value = strconv.Itoa(fileVersion)
		}
	}
	anchors := anchorMender{defined: map[string]*yaml.Node{}}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(anchors.mend(&l.document)), encoder.Close()); err != nil {
		return nil, err
	}
	again, err := parse(text.Bytes())
	if err != nil {
		return nil, err
	}
	want, wantErr := json.Marshal(append([]*Entry{}, l.Entries...))
	got, gotErr := json.Marshal(append([]*Entry{}, again.Entries...))
	if wantErr != nil || gotErr != nil || !bytes.Equal(want, got) {
		return nil, errors.New("the edit would change other entries; make it by hand")
	}
	return text.Bytes(), nil
}

// field returns the nodes of a mapping's key and value, or nil.
func field(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == name {
			return pair[0], pair[1]
		}
	}
	return nil, nil
}

// keepWriting gives a renewed entry the old one's comments, and its very nodes for the values
// that stay, with their anchors and aliases. It changes no old node: other entries may share them.
func keepWriting(renewed, old *yaml.Node) {
	renewed.HeadComment, renewed.LineComment, renewed.FootComment = old.HeadComment, old.LineComment, old.FootComment
	for pair := range slices.Chunk(renewed.Content, 2) {
		key, value := field(old, pair[0].Value)
		if key == nil {
			continue
		}
		pair[0] = key
		if sameValue(pair[1], value) {
			pair[1] = value
		} else if pair[1].Kind == yaml.ScalarNode {
			pair[1].LineComment = value.LineComment
		}
	}
}

func sameValue(a, b *yaml.Node) bool {
	if b.Kind == yaml.AliasNode {
		b = b.Alias
	}
	return a.Kind == b.Kind && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, sameValue)
}

// anchorMender keeps each alias's value after an edit has taken its anchor away.
type anchorMender struct {
	// defined holds the node for which each anchor stands so far.
	defined map[string]*yaml.Node
}

// mend returns a copy of a node, in which the first alias of a lost anchor has become that anchor.
func (m anchorMender) mend(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		if m.defined[node.Value] == node.Alias {
			return node
		}
		moved := m.mend(node.Alias)
		moved.HeadComment, moved.LineComment, moved.FootComment = node.HeadComment, node.LineComment, node.FootComment
		return moved
	}
	mended := *node
	if node.Anchor != "" && m.defined[node.Anchor] == node {
		// Many readers refuse an anchor that is defined twice.
		mended.Anchor = ""
	} else if node.Anchor != "" {
		m.defined[node.Anchor] = node
	}
	if node.Tag == "!!merge" {
		// The encoder would spell the tag out.
		mended.Tag = ""
	}
	mended.Content = make([]*yaml.Node, len(node.Content))
	for i, child := range node.Content {
		mended.Content[i] = m.mend(child)
	}
	return &mended
}
