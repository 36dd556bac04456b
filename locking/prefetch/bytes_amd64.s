#include "textflag.h"

// func bytes(from unsafe.Pointer, size uintptr)
TEXT ·bytes(SB), NOSPLIT, $0-16
	MOVQ  from+0(FP), AX
	MOVQ  size+8(FP), BX
	TESTQ AX, AX
	JZ    done
	ADDQ  AX, BX
	ANDQ  $-64, AX

next:
	PREFETCHT0 (AX)
	ADDQ       $64, AX
	CMPQ       AX, BX
	JCS        next

done:
	RET
