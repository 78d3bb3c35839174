; A compiler at run time: it writes a new routine of six instructions, calls it once, and writes the next.
%include "workload.inc"
cpu 186
work:   xor bp, bp
        mov dx, 1
        mov si, 24
.round: mov bx, 20000
.make:  mov di, DATA
        mov cx, 6
.emit:  imul dx, dx, 77
        inc dx
        mov al, dh
        and al, 38h
        or al, 05h              ; any of the eight operations on AX and a constant
        stosb
        mov ax, dx
        stosw
        loop .emit
        mov al, 0C3h            ; RET
        stosb
        mov ax, bp
        clc
        call DATA
        add bp, ax
        dec bx
        jnz .make
        dec si
        jnz .round
        mov ax, bp
        ret
