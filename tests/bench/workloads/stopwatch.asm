; Nothing but ports: latching and reading the timer, and reading port 61h.
%include "workload.inc"
work:   xor bp, bp
        mov si, 16
.round: xor cx, cx
.read:  in al, 61h
        mov al, 0
        out 43h, al
        in al, 40h
        in al, 40h
        add bp, si
        rol bp, 1
        loop .read
        dec si
        jnz .round
        mov ax, bp
        ret
