// Command example is rmbench with one more strategy. Copy this folder to start a module of your own.
package main

import "github.com/rmbench/rmbench/cmd/rmbench/cli"

func main() { cli.Main() }
