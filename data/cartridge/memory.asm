; The memory map. The engine keeps to $00-$7F, the stack page and the sprite page;
; the parameters say where in the rest the player's position and speed live.

PPU_CONTROL = 0x2000
PPU_MASK    = 0x2001
PPU_STATUS  = 0x2002
OAM_ADDRESS = 0x2003
PPU_SCROLL  = 0x2005
PPU_ADDRESS = 0x2006
PPU_DATA    = 0x2007
DMC_CONTROL = 0x4010
OAM_DMA     = 0x4014
CONTROLLER  = 0x4016
APU_FRAME   = 0x4017

BUTTON_B     = 0x02
BUTTON_START = 0x08
BUTTON_UP    = 0x10
BUTTON_DOWN  = 0x20
BUTTON_LEFT  = 0x40
BUTTON_RIGHT = 0x80

PLAYER_HEIGHT = 24
BAR_HEIGHT    = 32

#bankdef variables { #addr 0x0000, #size 0x0080 }
#bankdef data      { #addr 0x8000, #size 0x4000, #outp 0, #fill true }
#bankdef code      { #addr 0xe000, #size 0x2000, #outp 8 * 0x6000, #fill true }

#bank variables

scratch:      #res 2
amount:       #res 2
pointer:      #res 2
count:        #res 1
probe_x:      #res 2
probe_y:      #res 2
traits:       #res 1

frame:        #res 1
pad:          #res 1
pressed:      #res 1

video_on:     #res 1
top_control:  #res 1   ; the PPU's registers for the top of the picture
top_x:        #res 1
top_y:        #res 1
splits:       #res 1
split:        #res 4   ; the four writes that scroll the picture below the status bar
next_split:   #res 4

oam:          #res 2
oam_slot:     #res 1
draw_x:       #res 2
draw_y:       #res 2
draw_flip:    #res 1

screen:       #res 1   ; offset into p_screens
timer:        #res 2
choice:       #res 1
confirmed:    #res 1
cursor_x:     #res 1
cursor_y:     #res 1
attract:      #res 1

; Cleared when play begins.
level:
paused:       #res 1
skip_phase:   #res 1
flicker_phase: #res 1
camera_x:     #res 2
camera_y:     #res 2
shown_x:      #res 2   ; copies of the position, for everything but the player's own motion
shown_y:      #res 2
facing:       #res 1   ; the sprite attribute that mirrors
stride:       #res 1
decoy_height: #res 2
decoy_speed:  #res 2
decoy_rest:   #res 1
enemy_x:      #res 2
shot_x:       #res 2
shot_y:       #res 2
shot_life:    #res 1
jump_down:    #res 1
jump_pressed: #res 1
wish:         #res 1   ; ticks for which the last press still counts
coyote_left:  #res 1
windup_left:  #res 1
charge:       #res 1
climbing:     #res 1

; Position and speed during a tick; see variables.asm. pos_y is the row below the feet, and grows downward.
working:
x_sub:        #res 1
pos_x:        #res 2
x_speed:      #res 2
; From here on is everything that a tick in the air changes.
flight:
y_sub:        #res 1
pos_y:        #res 2
speed:        #res 2   ; 1/256 px a tick, upward
working_end:
grounded:     #res 1
jumping:      #res 1   ; in the air by a jump, not by a fall
resting:      #res 1   ; this is a press tick that doesn't move
launch:       #res 1   ; offset into p_launches
age:          #res 1   ; moving ticks since take-off
held:         #res 1
let_go:       #res 1
halved:       #res 1
boost_left:   #res 1
thrust:       #res 2
hovered:      #res 1
air_jumps:    #res 1
sink_left:    #res 1
flight_end:
level_end:

saved_flight = 0x0100
gait_ticks   = 0x0140   ; of a dash, or of a walk before it becomes a run
knocked      = 0x0141   ; the enemy touched the player on the last tick
slide_left   = 0x0142
slope_height = 0x0143   ; of the slope at the player's x, or 0
