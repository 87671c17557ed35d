package project

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Compilation is how one source is compiled.
type Compilation struct {
	Path        string
	IncludeDirs []string
	Defines     []string // NAME or NAME=VALUE
	Undefines   []string
	Includes    []string // read before the source, as -include asks
}

// ReadCompileCommands reads a compile_commands.json, or that of a folder. It keeps only sources
// and include folders below root: the rest are toolkits and other projects.
func ReadCompileCommands(file, root string) ([]Compilation, error) {
	if IsDir(file) {
		file = path.Join(file, "compile_commands.json")
	}
	content, err := os.ReadFile(file)
	if err == nil {
		content, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	}
	if err != nil {
		return nil, err
	}
	var entries []struct {
		Directory, File, Command string
		Arguments                []string
	}
	if err := json.Unmarshal(content, &entries); err != nil {
		return nil, fmt.Errorf("%s is not a compilation database: %w", file, err)
	}
	var compilations []Compilation
	for _, entry := range entries {
		if entry.Arguments == nil {
			if entry.Arguments, err = shellwords.Parse(entry.Command); err != nil {
				return nil, fmt.Errorf("%s: the command for %s: %w", file, entry.File, err)
			}
		}
		dir := Canonical(path.Dir(file), entry.Directory)
		compilation := Compilation{Path: Canonical(dir, entry.File)}
		compilation.readArguments(dir, entry.Arguments)
		compilation.IncludeDirs = slices.DeleteFunc(compilation.IncludeDirs, func(dir string) bool { return !Within(root, dir) })
		if Within(root, compilation.Path) && LanguageOf(compilation.Path) != Other {
			compilations = append(compilations, compilation)
		}
	}
	if len(compilations) == 0 {
		return nil, fmt.Errorf("%s compiles no source below %s; was it made in another checkout?", file, root)
	}
	return compilations, nil
}

func (c *Compilation) readArguments(dir string, arguments []string) {
	options := []struct {
		flag   string
		into   *[]string
		isPath bool
	}{
		{"-I", &c.IncludeDirs, true}, {"-isystem", &c.IncludeDirs, true}, {"-iquote", &c.IncludeDirs, true},
		{"-include", &c.Includes, true}, {"-D", &c.Defines, false}, {"-U", &c.Undefines, false},
	}
	for i := 0; i < len(arguments); i++ {
		for _, option := range options {
			value, ok := strings.CutPrefix(arguments[i], option.flag)
			if !ok {
				continue
			}
			if value == "" && i+1 < len(arguments) {
				i++
				value = arguments[i]
			}
			if option.isPath {
				value = Canonical(dir, strings.TrimPrefix(value, "="))
			}
			*option.into = append(*option.into, value)
			break
		}
	}
}
