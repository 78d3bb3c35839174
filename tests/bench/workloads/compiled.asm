; A compiled sprite in unchained 256 colours: 200 stores of constants for each plane.
%include "workload.inc"
cpu 186
work:   mov ax, 13h
        int 10h
        mov dx, 3C4h
        mov ax, 0604h
        out dx, ax
        mov ax, 0A000h
        mov es, ax
        mov bp, 8000
.draw:  mov di, bp
        mov ax, 0102h
.plane: out dx, ax
%assign n 0
%rep 200
        mov word [es:di + (n / 8) * 80 + 2 * (n % 8)], n * 259
%assign n n + 1
%endrep
        shl ah, 1
        test ah, 10h
        jz .plane
        dec bp
        jnz .draw
        mov di, 1
        xor bx, bx
        mov cx, 8000
.sum:   rol bx, 1
        add bl, [es:di]
        inc di
        loop .sum
        mov ax, 03h
        int 10h
        mov ax, bx
        ret
