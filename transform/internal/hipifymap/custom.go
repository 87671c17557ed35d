package hipifymap

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// customMap is a project's own replacements. They match any substring, leftmost and then longest.
type customMap struct {
	entries map[string]string
	byByte  map[byte][]string // the keys by their first byte, longest first
}

// AddCustomMap adds {"custom_map": {"from": "to"}}. name is for messages.
func (t *Table) AddCustomMap(name string, content []byte) error {
	var file struct {
		CustomMap map[string]string `json:"custom_map"`
	}
	if err := DecodeJSON(name, content, &file); err != nil {
		return err
	}
	if _, empty := file.CustomMap[""]; empty || file.CustomMap == nil {
		return fmt.Errorf(`%s:1: expected {"custom_map": {"from": "to"}}, with no empty key`, name)
	}
	t.custom = t.custom.with(file.CustomMap)
	return nil
}

// AddReplacement adds a text that the build replaces once the converter has run.
func (t *Table) AddReplacement(from, to string) { t.after = t.after.with(map[string]string{from: to}) }

func (c customMap) with(more map[string]string) customMap {
	merged := customMap{map[string]string{}, map[byte][]string{}}
	maps.Copy(merged.entries, c.entries)
	maps.Copy(merged.entries, more)
	for _, key := range slices.SortedFunc(maps.Keys(merged.entries), longestFirst) {
		merged.byByte[key[0]] = append(merged.byByte[key[0]], key)
	}
	return merged
}

// DecodeJSON reads one of hipify's JSON files, with errors that give the name and the line.
func DecodeJSON[T any](name string, content []byte, into *T) error {
	content, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	err = json.Unmarshal(content, into)
	var malformed *json.SyntaxError
	var mistyped *json.UnmarshalTypeError
	var offset int64
	switch {
	case err == nil:
		return nil
	case errors.As(err, &malformed):
		offset = malformed.Offset
	case errors.As(err, &mistyped):
		offset, err = mistyped.Offset, fmt.Errorf("a JSON %s does not belong here", mistyped.Value)
	}
	return fmt.Errorf("%s:%d: %w", name, 1+bytes.Count(content[:max(0, offset-1)], []byte("\n")), err)
}

// edits yields the replacements in text, in order.
func (c customMap) edits(text string) iter.Seq[source.Edit] {
	return func(yield func(source.Edit) bool) {
		var starts [256]bool
		for first := range c.byByte {
			starts[first] = true
		}
		for at := 0; at < len(text) && len(c.entries) > 0; at++ {
			if !starts[text[at]] {
				continue
			}
			keys := c.byByte[text[at]]
			if n := slices.IndexFunc(keys, func(key string) bool { return strings.HasPrefix(text[at:], key) }); n >= 0 {
				if !yield(source.Edit{Span: source.Span{Start: at, End: at + len(keys[n])}, Text: c.entries[keys[n]]}) {
					return
				}
				at += len(keys[n]) - 1
			}
		}
	}
}

func (c customMap) replace(text string) string {
	replaced, _ := source.Apply(text, source.Span{End: len(text)}, slices.Collect(c.edits(text))) // they never overlap
	return replaced
}
