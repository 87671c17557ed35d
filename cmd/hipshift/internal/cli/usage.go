package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	text "golang.org/x/text/transform"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hipshift/hipshift/rules/suggest"
	"github.com/hipshift/hipshift/transform"
)

// usageError is a mistake in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// explainFlagError adds "did you mean" to an unknown flag.
func explainFlagError(command *cobra.Command, err error) error {
	var unknown *pflag.NotExistError
	if !errors.As(err, &unknown) {
		return usageError{err}
	}
	var flags []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { flags = append(flags, "--"+flag.Name) })
	typed := unknown.GetSpecifiedName()
	if group := unknown.GetSpecifiedShortnames(); group != "" {
		typed = group // a long flag with one dash
	}
	if len(typed) < 2 {
		return usageError{err}
	}
	return usagef("%w%s", err, suggest.Hint("--"+typed, flags))
}

// completeWith offers the choices for a flag that was just defined.
func completeWith(command *cobra.Command, flag string, choices ...string) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}

func addROCmFlag(command *cobra.Command, options *transform.Options) {
	command.Flags().StringVar(&options.ROCm, "rocm", "", "the `RANGE` of ROCm releases to build on, such as 6.4 or '>=6.2,<8'")
	completeWith(command, "rocm")
}

func addWarpFlag(command *cobra.Command, options *transform.Options) {
	command.Flags().StringVar(&options.Warp, "warp", "", "the `WIDTH` of a warp: 32 keeps 32 lanes, native takes the GPU's own")
	completeWith(command, "warp", "32", "native")
}

// expandPathFiles replaces @FILE with the paths in FILE, one to a line, as lintrunner passes them.
func expandPathFiles(args []string) ([]string, error) {
	var paths []string
	for _, arg := range args {
		list, isList := strings.CutPrefix(arg, "@")
		if isList {
			_, err := os.Lstat(arg)
			isList = err != nil
		}
		if !isList {
			paths = append(paths, arg)
			continue
		}
		content, err := os.ReadFile(list)
		if err == nil {
			content, _, err = text.Bytes(unicode.BOMOverride(text.Nop), content)
		}
		if err != nil {
			return nil, err
		}
		paths = append(paths, strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' || r == '\r' })...)
	}
	return paths, nil
}
