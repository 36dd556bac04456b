// Command rmbench measures one cluster scheduler under several ways of locking it.
package main

import "github.com/rmbench/rmbench/cmd/rmbench/cli"

func main() { cli.Main() }
