package core

// NodeID is a node's index among all that may ever join.
type NodeID int32

// RackID is a rack's index.
type RackID int32

// AppID names an application. Its client chooses it and never uses it twice.
type AppID int64

// ContainerID counts grants, from 1.
type ContainerID int64
