; A large program with no hot spot: 640 procedures, each with a frame, variables and branches, called in turn.
; They are four copies of one module, since v86's loader reads only one track.
%include "workload.inc"
PROCEDURES equ 160
COPIES equ 4
VARIABLES equ DATA
work:   mov bx, cs
        mov dx, COPIES
.copy:  add bx, 1000h
        mov es, bx
        mov si, module
        mov di, si
        mov cx, module_end - module
        rep movsb
        dec dx
        jnz .copy
        push cs
        pop es
        xor ax, ax
        mov di, VARIABLES
        mov cx, 1024
        rep stosw
        mov di, 4000
.round: mov [entry + 2], cs
        mov si, COPIES
.next:  add word [entry + 2], 1000h
        call far [entry]
        dec si
        jnz .next
        dec di
        jnz .round
        ret
entry   dw module, 0

module:
%assign n 0
%rep PROCEDURES
        push di
        call procedure%[n]
%assign n n + 1
%endrep
        retf

%assign n 0
%rep PROCEDURES
procedure%[n]:
        push bp
        mov bp, sp
        push si
        mov si, [bp + 4]
        add ax, [VARIABLES + 2 * n]
        and si, 2 * (n % 31) + 2
%if n % 3 = 0
        mov dx, [VARIABLES + si]
        xor ax, dx
%elif n % 3 = 1
        lea bx, [si + 2 * n]
        sub ax, [VARIABLES + bx]
%else
        mov cl, n % 7 + 1
        rol ax, cl
%endif
        test byte [bp + 4], 1 << (n % 8)
        jz .skip
        add ax, n * 37
        mov [VARIABLES + 2 * ((n * 7) % PROCEDURES)], ax
.skip:  cmp si, n % 50
        jb .keep
        inc word [VARIABLES + 2 * n]
.keep:  pop si
        pop bp
        ret 2
%assign n n + 1
%endrep
module_end:
