package metered

import "embed"

// Source is the files that record. They import only the standard library, so "rmbench locks test" builds them
// inside a user's module, and turns their [Recording] into a profile itself.
//
//go:embed blame.go clock.go hold.go ledger.go match.go meter.go mutex.go norace.go odds.go open.go race.go
//go:embed recording.go release.go rwmutex.go session.go site.go ticket.go undertest.go wait.go word.go
var Source embed.FS

// FolderVariable is the environment variable that tells a test's process where to save its recording, as JSON.
const FolderVariable = folderVariable
