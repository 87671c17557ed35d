package dropin

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"
)

// spellOut rewrites a command line of Perl's Getopt::Long for pflag: options get two dashes
// and their full name. Like hipify-perl, it warns of an unknown option and goes on.
func spellOut(flags *pflag.FlagSet, args []string, warnings io.Writer) []string {
	var spelled []string
	for n := 0; n < len(args); n++ {
		arg := args[n]
		if arg == "--" {
			return append(spelled, args[n:]...)
		}
		if len(arg) < 2 || arg[0] != '-' {
			spelled = append(spelled, arg)
			continue
		}
		written, value, hasValue := strings.Cut(strings.TrimPrefix(arg[1:], "-"), "=")
		switch names := completions(flags, strings.ToLower(written)); {
		case len(names) == 0:
			fmt.Fprintf(warnings, "Unknown option: %s\n", written)
		case len(names) > 1:
			fmt.Fprintf(warnings, "Option %s is ambiguous (%s)\n", written, strings.Join(names, ", "))
		case hasValue:
			spelled = append(spelled, "--"+names[0]+"="+value)
		case flags.Lookup(names[0]).NoOptDefVal == "" && n+1 < len(args):
			n++
			spelled = append(spelled, "--"+names[0]+"="+args[n])
		default:
			spelled = append(spelled, "--"+names[0])
		}
	}
	return spelled
}

// completions returns the options that an abbreviation may stand for.
func completions(flags *pflag.FlagSet, abbreviation string) (names []string) {
	if abbreviation == "h" {
		abbreviation = "help"
	}
	if flags.Lookup(abbreviation) != nil {
		return []string{abbreviation}
	}
	flags.VisitAll(func(flag *pflag.Flag) {
		if strings.HasPrefix(flag.Name, abbreviation) {
			names = append(names, flag.Name)
		}
	})
	return names
}
