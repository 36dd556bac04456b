#include "textflag.h"

// func bytes(from unsafe.Pointer, size uintptr)
TEXT ·bytes(SB), NOSPLIT, $0-16
	MOVD from+0(FP), R0
	MOVD size+8(FP), R1
	CBZ  R0, done
	ADD  R0, R1
	AND  $-64, R0

next:
	PRFM (R0), PLDL1KEEP
	ADD  $64, R0
	CMP  R1, R0
	BLO  next

done:
	RET
