; The blocks that make one game out of the engine. `Spec::assemble` fills them in by label,
; and the fields of `Spec` say what they mean.

#bank data

MAP_COLUMNS = 64
p_map:           #res MAP_COLUMNS * 64
p_patterns:      #res 0x1000
p_pictures:      #res 0x2000   ; 1 KiB for each screen

#bank code

p_traits:        #res 256      ; for each tile
TRAIT_FLOOR  = 1
TRAIT_SOLID  = 2
TRAIT_LADDER = 4

; Each figure is a list of hardware sprites (x, y, tile, attributes) that ends with END_OF_FIGURE.
END_OF_FIGURE = 0x80
p_figures:       #res 256
p_stand:         #res 1        ; offsets into p_figures
p_walk:          #res 1
p_leap:          #res 1
p_crouch:        #res 1
p_decoy_figure:  #res 1
p_enemy_figure:  #res 1
p_shot_figure:   #res 1
p_arrow:         #res 1
p_marker_tile:   #res 1

p_board:         #res 1
BOARD_MMC1  = 1
BOARD_UXROM = 2
BOARD_CNROM = 3
BOARD_MMC3  = 4

p_palette:       #res 32
p_control:       #res 1
p_oam_page:      #res 1
p_shuffles:      #res 1
p_flicker:       #res 1
p_blanks:        #res 1
p_sink:          #res 1
p_curl:          #res 1
p_status_bar:    #res 1
p_decoy:         #res 1
p_shoots:        #res 1
p_enemy:         #res 1
p_enemy_height:  #res 1   ; how high its touch reaches
p_pauses:        #res 1
p_skip:          #res 1

p_homes:         #res 2 * (working_end - working)   ; an address for each working byte, or 0
p_speed_down:    #res 1
p_coarse_speed:  #res 1
p_coarse_y:      #res 1

p_tall:          #res 1
p_second_table:  #res 2        ; where in p_map the second nametable starts
p_spawn_x:       #res 2
p_spawn_y:       #res 2
p_floor_y:       #res 2
p_bottom:        #res 2
p_right_edge:    #res 2
p_decoy_x:       #res 2
p_enemy_x:       #res 2
p_entrance:      #res 2   ; ticks before the player gets control
p_entrance_pad:  #res 1
p_camera_max_x:  #res 2
p_camera_max_y:  #res 2
p_camera_line:   #res 2        ; the camera keeps the feet on this scanline where it can
p_half_width:    #res 2

p_motion:        #res 1
MOTION_JUMP     = 0
MOTION_JETPACK  = 1
MOTION_FLAP     = 2
MOTION_BOUNCE   = 3
MOTION_TOP_DOWN = 4

CHORDS = 3
p_buttons:       #res CHORDS
p_repeats:       #res 1
p_at_wall:       #res 1   ; the buttons work only against the right wall
p_windup:        #res 1
p_press_rests:   #res 1
p_gravity_first: #res 1
p_min_hold:      #res 1
p_final_release: #res 1
p_weak_above:    #res 2
p_weak_ticks:    #res 1        ; 0 for no limit
p_release:       #res 1
RELEASE_SET   = 1
RELEASE_HALVE = 2
p_release_above: #res 2
p_release_to:    #res 2
p_sustains:      #res 1
p_boost_ticks:   #res 1
p_thrust:        #res 2
p_thrust_fade:   #res 2
p_hover_ticks:   #res 1
p_lowest_speed:  #res 2
p_rounds:        #res 1
p_round_bias:    #res 2
p_keeps_sub:     #res 1
p_step_count:    #res 1
p_steps:         #res 128
p_air_jumps:     #res 1
UNLIMITED = 0xff
p_coyote:        #res 1
p_buffer:        #res 1
p_charge_ticks:  #res 1
p_ceiling:       #res 1
CEILING_ZERO   = 0
CEILING_HALVE  = 1
CEILING_KEEP   = 2
CEILING_IGNORE = 3

; A launch is one way to leave the ground. The first is the standing jump, the second the air jump,
; and the rest are tiers.
LAUNCH_WHEN    = 0
LAUNCH_FROM    = 1
LAUNCH_SPEED   = 3
LAUNCH_GRAVITY = 5             ; rising held, rising released, falling held, falling released
LAUNCH_SIZE    = 13
WHEN_NEVER   = 0
WHEN_MOVING  = 1
WHEN_RUNNING = 2
WHEN_CHARGED = 3
LAUNCHES = 8
p_launches:      #res LAUNCH_SIZE * LAUNCHES

; On the ground, then in the air.
GAIT_WALK         = 0
GAIT_RUN          = 2
GAIT_ACCELERATION = 4
GAIT_BRAKING      = 6
GAIT_SIZE         = 8
p_gaits:         #res GAIT_SIZE * 2

p_climb_speed:   #res 2
p_slide_speed:   #res 2
p_slide_ticks:   #res 1
p_slope_foot:    #res 2
p_slope_jump:    #res 2

p_quirks:        #res 1        ; any of the next are set
p_dash_ticks:    #res 1
p_runs_after:    #res 1
p_auto_runs:     #res 1
p_flips:         #res 1
p_held_air_jump: #res 1
p_thick_air:     #res 1
p_knock:         #res 2

; A screen's exits are offsets into p_screens, or PLAY, ATTRACT or STAY.
PLAY    = 0xff
ATTRACT = 0xfe
STAY    = 0xfd
ANY     = 0xff
SCREEN_PAGE       = 0          ; high byte of its picture's address
SCREEN_FRAMES     = 1          ; 0 for no limit
SCREEN_ON_TIME    = 3
SCREEN_CONFIRM    = 4          ; buttons
SCREEN_PRESSES    = 5
SCREEN_GOAL       = 6          ; the choice that leads on, or ANY
SCREEN_ON_GOAL    = 7
SCREEN_ON_OTHER   = 8
SCREEN_FORWARD    = 9          ; buttons
SCREEN_BACKWARD   = 10
SCREEN_CHOICES    = 11         ; 0 for no cursor
SCREEN_CURSOR_X   = 12
SCREEN_CURSOR_Y   = 13
SCREEN_SPACING_X  = 14
SCREEN_SPACING_Y  = 15
SCREEN_WALKS      = 16
SCREEN_SIZE       = 17
SCREENS = 8
p_first_screen:  #res 1
p_screens:       #res SCREEN_SIZE * SCREENS
