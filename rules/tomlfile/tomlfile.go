// Package tomlfile reads the TOML files that users write, with errors that give the line.
// It is plumbing that hipshift's packages share, not part of the stable API.
package tomlfile

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hipshift/hipshift/rules/suggest"
)

// MaxLines limits a file, because the decoder takes time by the square of a table's keys.
const MaxLines = 10_000

// File is a decoded file, kept to place errors that are found later.
type File struct {
	name  string
	text  []byte
	table []string
}

// Decode fills into from data and rejects unknown keys. name is for messages.
func Decode[T any](name string, data []byte, into *T) (File, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", name, err)
	}
	if bytes.Count(text, []byte("\n")) > MaxLines {
		return File{}, fmt.Errorf("%s: it is longer than the limit of %d lines; a rule file can be split into several", name, MaxLines)
	}
	file := File{name: name, text: text}
	var untyped map[string]any
	if err = toml.Unmarshal(text, &untyped); err == nil {
		if err := file.checkTexts(untyped, reflect.TypeFor[T]()); err != nil {
			return file, err
		}
		err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(into)
	}

	var unknown *toml.StrictMissingError
	var malformed *toml.DecodeError
	switch {
	case errors.As(err, &unknown):
		first := unknown.Errors[0]
		line, _ := first.Position()
		key := first.Key()[len(first.Key())-1]
		return file, fmt.Errorf("%s:%d: unknown key %q%s", name, line, key, suggest.Hint(key, keysOf(reflect.TypeFor[T]())))
	case errors.As(err, &malformed):
		line, _ := malformed.Position()
		return file, fmt.Errorf("%s:%d: %s", name, line, strings.TrimPrefix(malformed.Error(), "toml: "))
	case err != nil:
		return file, fmt.Errorf("%s: %w", name, err)
	}
	return file, nil
}

// In returns f as seen from one of its tables, whose keys ErrorAt then means.
func (f File) In(table string) File {
	f.table = append(slices.Clip(f.table), table)
	return f
}

// ErrorAt places err on the first line that has a key, or the inline table that holds it.
func (f File) ErrorAt(key string, err error) error {
	wanted, place, longest := f.In(key).table, f.name, 0
	var parser unstable.Parser
	var table []string
	for parser.Reset(f.text); parser.NextExpression() && longest < len(wanted); {
		expression := parser.Expression()
		path := slices.Clip(table)
		if expression.Kind != unstable.KeyValue {
			path = nil
		}
		var last unstable.Range
		for parts := expression.Key(); parts.Next(); {
			path, last = append(path, string(parts.Node().Data)), parts.Node().Raw
		}
		if expression.Kind != unstable.KeyValue {
			table = path
		}
		if n := min(len(path), len(wanted)); n > longest && slices.Equal(path[:n], wanted[:n]) {
			place, longest = fmt.Sprintf("%s:%d", f.name, parser.Shape(last).Start.Line), n
		}
	}
	return fmt.Errorf("%s: %w", place, err)
}

// checkTexts has each type that reads its own text judge the values for it below a table.
// The decoder skips that where a value already fits the type's kind, as any string fits an enumeration.
func (f File) checkTexts(table map[string]any, t reflect.Type) error {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		value, into := table[key], typeOfKey(t, key)
		if into == nil {
			continue
		}
		var err error
		reader, readsText := reflect.New(into).Interface().(encoding.TextUnmarshaler)
		if inner, nested := value.(map[string]any); nested && !readsText {
			err = f.In(key).checkTexts(inner, into)
		} else if _, integer := value.(int64); readsText && integer && reflect.Zero(into).CanInt() {
			err = f.ErrorAt(key, fmt.Errorf(`write %s = "%d", in quotes`, key, value))
		} else if readsText {
			if err = reader.UnmarshalText(fmt.Append(nil, value)); err != nil {
				err = f.ErrorAt(key, err)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// typeOfKey returns the type that takes a key of a map or struct, or nil.
func typeOfKey(t reflect.Type, key string) reflect.Type {
	if t.Kind() == reflect.Map {
		return t.Elem()
	}
	if t.Kind() == reflect.Struct {
		for _, field := range reflect.VisibleFields(t) {
			if tag := field.Tag.Get("toml"); tag != "" && strings.EqualFold(tag, key) {
				return field.Type
			}
		}
	}
	return nil
}

// keysOf lists the keys that a type accepts, at any depth.
func keysOf(t reflect.Type) []string {
	if t.Kind() == reflect.Map || t.Kind() == reflect.Slice {
		return keysOf(t.Elem())
	}
	var keys []string
	if t.Kind() == reflect.Struct {
		for _, field := range reflect.VisibleFields(t) {
			if key := field.Tag.Get("toml"); key != "" && key != "-" {
				keys = append(append(keys, key), keysOf(field.Type)...)
			}
		}
	}
	return keys
}
