// Vet has the checks of "go vet", but reads every package from source. For another GOOS that is many times quicker,
// since "go vet" first compiles the standard library and all the dependencies.
package main

import (
	"golang.org/x/tools/go/analysis/multichecker"
	"golang.org/x/tools/go/analysis/suite/vet"
)

func main() { multichecker.Main(vet.Suite...) }
