; Where the CPU starts.

#addr 0xfffa
#d16 le(nmi`16), le(reset`16), le(irq`16)
