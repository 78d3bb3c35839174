; Reading and writing pixels through INT 10h, in modes 13h and 12h.
%include "workload.inc"
work:   xor bp, bp
        mov ax, 13h
        mov si, 6
        call smear
        mov ax, 12h
        mov si, 2
        call smear
        mov ax, 03h
        int 10h
        mov ax, bp
        ret
smear:  int 10h
        xor bx, bx
.frame: xor dx, dx
.row:   xor cx, cx
.pixel: mov ah, 0Dh
        int 10h
        add al, cl
        add al, dl
        and ax, 0Fh
        add bp, ax
        rol bp, 1
        mov ah, 0Ch
        int 10h
        inc cx
        cmp cx, 320
        jb .pixel
        inc dx
        cmp dx, 200
        jb .row
        dec si
        jnz .frame
        ret
