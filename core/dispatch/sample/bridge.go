package sample

// Queue is [Station].
type Queue = Station

// QueueLag is [Lag].
type QueueLag = Lag

// Queues is [Stations].
func Queues() []Station { return Stations() }
