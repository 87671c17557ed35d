// Package tomlfile reads the TOML files that users write, with errors that give the line.
// It is plumbing that hipshift's packages share, not part of the stable API.
package tomlfile

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hipshift/hipshift/rules/suggest"
)

// File is a decoded file, kept to place errors that are found later.
type File struct {
	name string
	text []byte
}

// Decode fills into from data and rejects unknown keys. name is for messages.
func Decode[T any](name string, data []byte, into *T) (File, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", name, err)
	}
	file := File{name, text}
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(into)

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

// ErrorAt places err on the first line that has key as a part of its key.
func (f File) ErrorAt(key string, err error) error {
	var parser unstable.Parser
	for parser.Reset(f.text); parser.NextExpression(); {
		for parts := parser.Expression().Key(); parts.Next(); {
			if part := parts.Node(); string(part.Data) == key {
				return fmt.Errorf("%s:%d: %w", f.name, parser.Shape(part.Raw).Start.Line, err)
			}
		}
	}
	return fmt.Errorf("%s: %w", f.name, err)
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
