// Package tables brings the files in rules/data up to date with folders of headers and with hipify-perl scripts.
// It changes only what its input contradicts or adds to, so what was written by hand stays. See docs/tables.md.
package tables

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/hipshift/hipshift/rules"
)

// input is a folder or a script, and the ROCm release that it belongs to.
type input struct {
	release rules.Version
	path    string
}

type options struct {
	data        string
	cuda        []string
	rocm, perl  []input
	onlyCompare bool
}

// Main reads the command line, and exits if it fails.
func Main() {
	var o options
	flag.StringVar(&o.data, "data", "rules/data", "the `FOLDER` of the tables")
	flag.Func("cuda", "a `FOLDER` of CUDA's or NCCL's headers; repeatable", func(folder string) error {
		o.cuda = append(o.cuda, folder)
		return nil
	})
	flag.Func("rocm", "`RELEASE=FOLDER`: ROCm's include folder, or one library's folder in it; repeatable", appendInput(&o.rocm))
	flag.Func("perl", "`RELEASE=SCRIPT`: that release's hipify-perl; repeatable", appendInput(&o.perl))
	flag.BoolVar(&o.onlyCompare, "check", false, "write nothing, and fail if a table would change")
	flag.Parse()
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "tables:", err)
		os.Exit(1)
	}
}

func appendInput(to *[]input) func(string) error {
	return func(argument string) error {
		number, path, _ := strings.Cut(argument, "=")
		release, err := rules.ParseVersion(number)
		*to = append(*to, input{release, path})
		return err
	}
}

func run(o options) error {
	if len(o.cuda) == 0 || len(o.rocm) == 0 || len(o.perl) == 0 {
		return errors.New("-cuda, -rocm and -perl are all needed")
	}
	cuda, cudaErr := readCUDA(o.cuda)
	rocm, rocmErr := readROCm(o.rocm)
	scripts, perlErr := readScripts(o.perl)
	data, dataErr := readTables(o.data)
	if err := errors.Join(cudaErr, rocmErr, perlErr, dataErr); err != nil {
		return err
	}
	u := updater{data, cuda, rocm, scripts}
	u.addCUDANames()
	u.addRCCLNames()
	u.updateNames()
	u.updateHIPNames()
	u.updateCUBNames()
	u.updateHeaders()
	u.updatePerl()
	return data.save(o.onlyCompare)
}

// updater holds the tables and all that is known to correct them.
type updater struct {
	*tables
	cuda    *cudaHeaders
	rocm    *rocmHeaders
	scripts []script // by rising release
}
